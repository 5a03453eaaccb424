//! Finds the wrong component in a saved Symphony, free of I/O.
