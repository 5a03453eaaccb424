//! The Symphony machine, free of I/O and of the host's clock.
