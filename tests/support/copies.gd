## The ways in which games copy nodes.

## Each takes a node and returns its copy.
static func ways() -> Array[Callable]:
	return [duplicated, packed]


static func duplicated(root: Node) -> Node:
	return root.duplicate()


## Packs every node under `root`, the internal ones too, as a save made with `find_children` does.
static func packed(root: Node) -> Node:
	var owners := {}
	for node in root.find_children("*", "", true, false):
		owners[node] = node.owner
		node.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	for node: Node in owners:
		node.owner = owners[node]
	return scene.instantiate()
