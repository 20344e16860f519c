class Error(Exception):
    """Warploom could not do what was asked. A mistake in a kernel that ran is a finding, and not one of these."""


class CompileError(Error):
    """The message has the compiler's own words."""


class GpuError(Error):
    """A real GPU was asked for, and could not measure the kernel."""
