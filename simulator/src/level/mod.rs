//! The game's check of the level "IO Devices".
