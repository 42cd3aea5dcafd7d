//! Chooses and plays a rider's clips, postures, seat layers and limb targets.

pub mod default_set;
pub mod drawn_clock;
pub mod get_up;
mod model_watch;
pub mod move_layer;
mod notifies;
pub mod planning;
pub mod pose_stack;
pub mod preload;
pub mod prepare;
pub mod reading;
pub mod rider_animation;
pub mod rider_model;
pub mod riders;
pub mod rigs;
mod root_motion;
mod seat_ik;
pub mod set_chain;
pub mod set_check;
pub mod soft_load;
mod solved_postures;
pub mod transition_pose;
