//! Items on the body, and the moves that lie over the held pose: draws and additive actions.
