extends "res://support/network_case.gd"
## Alice, whose presentation is sent. Lists are [server, owner, other]. The server has no models.

const Clips = preload("res://support/clips.gd")
const Rigs = preload("res://support/rigs.gd")
const Wielder = preload("res://support/wielder.gd")
const TORCH = "res://fixtures/torch.tres"

var games
var hands
var knife = Wielder.item()
var rifle = Wielder.item({holster = NativeFirstPersonItemConfig.HOLSTER_BACK})


func before_each():
	games = [host(), await join(null, 4), await join(null, 4)]
	hands = await everywhere(games, add_character)
	await pass_frames(12)


## Returns the held-item component. "reload" turns the head by 80 degrees in 2 s, and "wave" loops.
func add_character(game, player_name = "Alice", peer = id(games[1])):
	var body = add_player(game, player_name, peer).get_parent()
	if game != server:
		var model = Rigs.humanoid()
		var library = Rigs.player(model).get_animation_library("")
		library.add_animation("reload", Clips.head_turn(model, [0, 80], 2.0))
		library.add_animation("wave", Rigs.clip(model, {"Head": Vector3(0, 30, 0)}))
		for clip in ["reload", "wave"]:
			library.get_animation(clip).resource_name = clip
		add(body, model, "Model")
	var held = HeldItemComponent.new()
	held.equippable_items = [knife, rifle]
	held.replicate_presentation = true
	return add(body, held, "Hands")


func model_of(held):
	return held.get_parent().get_node("Model")


func head_of(held):
	var model = model_of(held)
	var pose = Wielder.FinalPose.new(Rigs.skeleton(model))
	await pass_frames(2)
	return pose.turn(Rigs.bone(model, "Head"))


func action_of(held):
	var clip = held.get_action_animation()
	return clip.resource_name if clip else ""


func all_have(property, value):
	return await soon(func(): return hands.all(func(held): return held.get(property) == value))


func arm(item = knife):
	hands[0].equip(item)
	await all_have("item", item)
	await pass_frames(12)


func bytes_sent(game):
	return wire(game).sent.reduce(func(sum, size): return sum + size, 0)


func clear_counts():
	for game in games:
		wire(game).sent.clear()
