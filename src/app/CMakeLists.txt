# The brisance command.
