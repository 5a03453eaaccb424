//! Runs Symphony programs: headless, checked for timing, or for a front end.
