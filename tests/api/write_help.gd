extends SceneTree
## For `cargo xtask docs`: writes the F1 help where `--doctool` merges it with the signatures.


func _initialize() -> void:
	DirAccess.make_dir_absolute("res://doc_classes")
	var documents: PackedStringArray = ClassDB.class_call_static(
		"RideAndWieldHelpSource", "documents"
	)
	for i in documents.size():
		FileAccess.open("res://doc_classes/%d.xml" % i, FileAccess.WRITE).store_string(documents[i])
	print("HELP WRITTEN")
	quit()
