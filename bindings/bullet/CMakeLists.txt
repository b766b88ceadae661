# libbrisance_bullet: the Bullet shim and the flat C API.
