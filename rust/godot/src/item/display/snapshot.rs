//! A copy of what the display shows, which scripts can read while the display is being updated.

use std::rc::Rc;

use godot::classes::{Animation, SkeletonModifier3D};
use godot::prelude::*;
use ride_and_wield_core::item::config::handling::Handling;
use ride_and_wield_core::view::lens::LensOverride;

use super::bounds::Bounds;
use super::fitting::{Fitting, Socket};
use super::floating::Floating;
use super::in_hand::Shown;
use super::item_model::ModelNodes;
use crate::engine::node_ref::NodeRef;
use crate::item::data::feel::ItemFeel;
use crate::item::data::item::NativeFirstPersonItemConfig as Config;

#[derive(Clone)]
pub struct OffHand {
    pub first_person: ModelNodes,
    pub world: ModelNodes,
    /// `None` while the off hand is empty.
    pub shown: Option<Shown>,
}

#[derive(Clone, Default)]
pub struct Snapshot {
    pub fitting: Option<Rc<Fitting>>,
    /// Its pose is the main item's frame.
    pub socket: Option<Socket>,
    pub bounds: Bounds,
    pub first_person_bounds: Bounds,
    /// `None` until the off hand first holds something.
    pub off_hand: Option<Box<OffHand>>,
    /// The node that the holstered models are under, and each of those that is seen.
    pub holsters: NodeRef<Node3D>,
    pub holstered: Vec<(Gd<Config>, NodeRef<Node3D>)>,
    /// Set in place of `fitting` for an actor with no skeleton.
    pub floating: Option<Floating>,
    pub first_person: ModelNodes,
    pub world: ModelNodes,
    /// This number changes whenever any model does.
    pub model_version: u64,
    /// `None` while no item is visible.
    pub lens: Option<LensOverride>,
    /// The item that is seen in the hand, which is the old one while that is being put away.
    pub item: Option<Gd<Config>>,
    /// Of the visible item, or else the defaults.
    pub handling: Handling,
    pub feel: Option<Gd<ItemFeel>>,
    pub layer: NodeRef<SkeletonModifier3D>,
    /// The clip of the chosen held pose.
    pub clip: Option<Gd<Animation>>,
    pub action: Option<Gd<Animation>>,
    pub blend_time: f64,
    pub transition_time: f64,
}
