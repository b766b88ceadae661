// While one of these lives, Bullet's own allocations are counted in its ledger too. Whatever Bullet
// allocates in that time has to be freed in it.
#ifndef BRZ_TESTS_BULLET_LEDGER_HPP
#define BRZ_TESTS_BULLET_LEDGER_HPP

#include <LinearMath/btAlignedAllocator.h>

#include "support/check.h"

struct BulletLedger {
    Ledger ledger{};
    const brz_world_def world_def = world_def_with_ledger(&ledger);

    BulletLedger() {
        current() = &world_def;
        btAlignedAllocSetCustom(allocate, release);
    }
    BulletLedger(const BulletLedger &) = delete;
    BulletLedger &operator=(const BulletLedger &) = delete;
    ~BulletLedger() {
        btAlignedAllocSetCustom(nullptr, nullptr);
        current() = nullptr;
    }

  private:
    static const brz_world_def *&current() {
        static const brz_world_def *def;
        return def;
    }
    static void *allocate(size_t size) {
        return current()->allocate(current()->allocator_user, size);
    }
    static void release(void *memory) {
        current()->free(current()->allocator_user, memory);
    }
};

#endif
