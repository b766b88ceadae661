# libbrisance_io: model import and export.
