extends "film.gd"
## Makes the manual's pictures of the moves that straddle and climb.

const MANUAL: PackedStringArray = [
	"--bare",
	"--frames=9",
	"--size=170x220",
	"show:roadster:views=side,size=190x200,name=move-leg-over.jpg",
	"show:pony:views=quarter,name=move-stirrup.jpg",
	"kaykit:pony:views=front,scale=0.75,sink=0.07,name=move-stirrup-short-legs.jpg",
	"show:gun:views=front,name=move-step-up.jpg",
	"show:cab:views=quarter,name=move-climb.jpg",
	"show:tower:views=quarter,size=170x260,name=move-climb-ladder.jpg",
	"show:tank:views=front,name=move-climb-hatch.jpg",
]


func jobs() -> PackedStringArray:
	var images := ProjectSettings.globalize_path("res://").path_join("../docs/images")
	return MANUAL + PackedStringArray(["--out=" + images])
