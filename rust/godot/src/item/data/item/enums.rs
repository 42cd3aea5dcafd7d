//! The values that the properties of `NativeFirstPersonItemConfig` take.

use super::NativeFirstPersonItemConfig;
use crate::engine::enums::script_enum;

script_enum!(NativeFirstPersonItemConfig.ItemHoldStyle {
    /// The pose comes from [member fallback_animation] and [member held_poses].
    pub const HOLD_CLIP: i32 = 0;
    /// Held out at eye height, in both hands if there is an [member off_grip].
    pub const HOLD_PISTOL: i32 = 1;
    /// The stock is at the shoulder, the trunk is turned and the head is over the sights.
    pub const HOLD_RIFLE: i32 = 2;
    /// A torch or a tool, with the elbow bent. The other arm stays the character's own.
    pub const HOLD_ONE_HAND: i32 = 3;
    /// A guard, with the blade up.
    pub const HOLD_MELEE: i32 = 4;
    /// A launcher that rests on the shoulder.
    pub const HOLD_SHOULDER: i32 = 5;
    /// A box before the chest.
    pub const HOLD_CARRY: i32 = 6;
});

script_enum!(NativeFirstPersonItemConfig.ItemHolster {
    /// The item is not seen while it is put away.
    pub const HOLSTER_NONE: i32 = 0;
    /// The item is slung across the back.
    pub const HOLSTER_BACK: i32 = 1;
    /// The item hangs at the hip on the main hand's side, as a pistol does.
    pub const HOLSTER_HIP: i32 = 2;
    /// The item hangs at the other hip and is drawn across the body, as a sword is.
    pub const HOLSTER_OFF_HIP: i32 = 3;
});

script_enum!(NativeFirstPersonItemConfig.ItemAttach {
    /// In first person, the item is in the character's own hand.
    pub const ATTACH_HAND: i32 = 0;
    /// In first person, the item hangs from the camera and the character's arms are hidden. Its scene brings its own arms, or floats.
    pub const ATTACH_CAMERA: i32 = 1;
});

script_enum!(NativeFirstPersonItemConfig.ItemOverlayMode {
    /// The addon chooses a held pose by tags, then aims it and places the hands.
    pub const OVERLAY_AUTOMATIC: i32 = 0;
    /// [member custom_overlay_scene] does all the posing.
    pub const OVERLAY_CUSTOM_GRAPH: i32 = 1;
});

script_enum!(NativeFirstPersonItemConfig.ItemOverrideScope {
    /// The overrides apply to the arms and the item.
    pub const SCOPE_WHOLE_FIRST_PERSON_SET: i32 = 0;
    /// The overrides apply to the item's materials; the arms and the camera's values stay as they are.
    pub const SCOPE_ITEM_ONLY: i32 = 1;
});
