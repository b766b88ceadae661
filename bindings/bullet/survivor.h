// Bullet's own examples end by deleting every body in the world, and some every constraint too.
// Ours are in our memory, and the core still points at them. So they outlive a `delete`: the
// destructor sets a copy aside, and the class's operator delete builds the object again from that.
#ifndef BRZ_BULLET_SURVIVOR_H
#define BRZ_BULLET_SURVIVOR_H

#include <new>

namespace brz {
namespace shim {

// `Type` has a flag `is_ending`, which we set before we destroy one ourselves.
template <typename Type> class Survivor {
  public:
    // In the destructor.
    static void set_aside(const Type &object) {
        if (!object.is_ending) {
            ::new (spare()) Type(object);
        }
    }

    // In operator delete.
    static Type &revive(void *memory) {
        Type *copy = static_cast<Type *>(spare());
        Type *revived = ::new (memory) Type(*copy);
        end(*copy);
        return *revived;
    }

    static void end(Type &object) {
        object.is_ending = true;
        object.~Type();
    }

  private:
    static void *spare() {
        alignas(Type) static thread_local unsigned char memory[sizeof(Type)];
        return memory;
    }
};

} // namespace shim
} // namespace brz

#endif
