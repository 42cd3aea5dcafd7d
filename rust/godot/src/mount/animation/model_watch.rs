//! Has a rider's new model posed when it arrives, or replaces the old one, during a ride.

use godot::prelude::*;

use super::rider_model::RiderModel;
use crate::pose::ModelWatch;

/// `previous` is the watch so far in this ride.
pub fn follow(rider_model: &RiderModel, previous: Option<ModelWatch>) -> Option<ModelWatch> {
    let body = &rider_model.body;
    match previous {
        Some(previous) if previous.skeleton() == body.skeleton => return Some(previous),
        _ => drop(previous),
    }
    let on_change = Callable::from_object_method(&rider_model.component.get()?, "_follow_model");
    Some(ModelWatch::new(body, on_change))
}
