//! The F1 help of the two `move` properties.
//!
//! gdext files a property's help under its field's name, and no field can be called `move`. It
//! takes extra help only as constants, so each text here closes that block and opens it again.

use godot::private::{__GODOT_DOCS_REGISTRY, DocsItem, DocsShard, InherentImplDocs};

use super::entry_point::MountEntryPoint3D;
use super::seat::MountSeat3D;

macro_rules! move_help {
    ($class:ty, $text:literal) => {
        godot::sys::shard_add!(__GODOT_DOCS_REGISTRY; DocsShard::new::<$class>(
            DocsItem::InherentImpl(InherentImplDocs {
                constants_xml: concat!(
                    r#"</constants><members><member name="move" type="int" default="0">"#,
                    $text,
                    "</member></members><constants>"
                ),
                ..InherentImplDocs::default()
            })
        ));
    };
}

move_help!(
    MountSeat3D,
    "How a rider with [constant RiderComponent.STYLE_NATURAL] and no clip gets in and out: one of the [code]MOVE_[/code] constants. Default [constant MOVE_AUTOMATIC]. [member MountEntryPoint3D.move] overrides it."
);
move_help!(
    MountEntryPoint3D,
    "The move by which a rider with [constant RiderComponent.STYLE_NATURAL] gets in and out here. The default, [constant MountSeat3D.MOVE_AUTOMATIC], leaves it to [member MountSeat3D.move]."
);
