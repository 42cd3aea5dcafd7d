class_name Truck
extends "res://addons/ride_and_wield/starter/scripts/car.gd"
## The starter's car, with clips of its own that can be switched on.

## The get-in, get-out and seated clips. Without them riders play a move and take a posture.
@export var clips: MountAnimationSet

var uses_clips := false:
	set(value):
		uses_clips = value
		mountable.animation_set = clips if value else null
