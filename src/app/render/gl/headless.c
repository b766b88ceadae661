#include "app/render/gl/headless.h"

#include <epoxy/egl.h>

#define PACKAGES "(Debian: libegl1, libegl-mesa0, libgl1 and libgl1-mesa-dri)"

static bool try_display(EGLDisplay display, Headless *headless) {
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                    EGL_OPENGL_BIT, EGL_NONE};
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     3,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     3,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                     EGL_NONE};
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL)) {
        return false;
    }
    headless->display = display;
    EGLConfig config = NULL;
    EGLint count = 0;
    if (eglBindAPI(EGL_OPENGL_API) && eglChooseConfig(display, wanted, &config, 1, &count) &&
        count > 0) {
        headless->context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    }
    if (headless->context &&
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context)) {
        return true;
    }
    brz_close_headless(headless);
    return false;
}

/* For drivers other than Mesa's. */
static bool try_devices(Headless *headless) {
    EGLDeviceEXT devices[8];
    EGLint count = 0;
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") ||
        !eglQueryDevicesEXT(COUNT_OF(devices), devices, &count)) {
        return false;
    }
    for (EGLint i = 0; i < count; i++) {
        if (try_display(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL),
                        headless)) {
            return true;
        }
    }
    return false;
}

brz_status brz_open_headless(Context *context, Headless *headless) {
    if (!epoxy_has_egl()) {
        return FAIL(context, BRZ_ERROR_UNSUPPORTED,
                    "--png needs EGL, and its library is not installed " PACKAGES);
    }
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
        try_display(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL),
                    headless)) {
        return BRZ_OK;
    }
    if (try_devices(headless)) {
        return BRZ_OK;
    }
    return FAIL(context, BRZ_ERROR_UNSUPPORTED,
                "--png needs an EGL driver that gives OpenGL 3.3 without a display " PACKAGES);
}

void brz_close_headless(Headless *headless) {
    if (headless->context) {
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(headless->display, headless->context);
    }
    /* The display is the whole process's. Terminating it would unload the driver, and with that
     * lose track of memory that the driver still holds. */
    *headless = (Headless){0};
}
