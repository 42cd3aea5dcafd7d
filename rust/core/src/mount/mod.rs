//! Mounts: seats, requests, the rider state machine, links and transitions.
