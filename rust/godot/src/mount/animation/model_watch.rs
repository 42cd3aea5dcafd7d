//! Has a rider's new model posed when the old one is replaced during a ride.

use godot::prelude::*;

use super::rider_model::RiderModel;
use crate::pose::ModelWatch;

/// `previous` is the watch so far in this ride. A rider who has had no skeleton needs none.
pub fn follow(rider_model: &RiderModel, previous: Option<ModelWatch>) -> Option<ModelWatch> {
    let body = &rider_model.body;
    match previous {
        Some(previous) if previous.skeleton() == body.skeleton => return Some(previous),
        None if !body.skeleton.is_alive() => return None,
        _ => drop(previous),
    }
    let on_change = Callable::from_object_method(&rider_model.component.get()?, "_follow_model");
    Some(ModelWatch::new(body, on_change))
}
