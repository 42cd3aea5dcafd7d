//! Chooses and plays a rider's clips, postures, seat layers and limb targets.

pub mod default_set;
pub mod drawn_clock;
pub mod model_watch;
pub mod notifies;
pub mod pose_stack;
pub mod prepare;
pub mod presentation;
pub mod reading;
pub mod rider_animation;
pub mod rider_model;
pub mod root_motion;
pub mod seat_ik;
pub mod set_chain;
pub mod soft_load;
pub mod solved_postures;
