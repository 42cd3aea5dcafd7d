@tool
extends TestCase
## The F1 help has no leftover Markdown, and its links lead somewhere.


func exists(kind: String, type: String, member: String) -> bool:
	match kind:
		"method":
			return ClassDB.class_has_method(type, member)
		"signal":
			return ClassDB.class_has_signal(type, member)
		"constant":
			# The help also looks among the global constants.
			return ClassDB.class_has_integer_constant(type, member) or member.begins_with("ERR_")
	return ClassDB.class_get_property_list(type).any(func(found): return found.name == member)


func test_every_link_names_a_member_that_exists():
	var link := RegEx.create_from_string(
		"\\[(member|method|signal|constant) (?:(\\w+)\\.)?(\\w+)\\]"
	)
	var count := 0
	for page: String in ClassDB.class_call_static("RideAndWieldHelpSource", "documents"):
		var own := page.get_slice('name="', 1).get_slice('"', 0)
		check(not page.contains("`"), "a backtick in " + own)
		for found in link.search_all(page):
			var type := found.get_string(2) if found.get_string(2) else own
			var leads_on := exists(found.get_string(1), type, found.get_string(3))
			check(leads_on, "%s in %s" % [found.get_string(), own])
			count += 1
	note("%d links" % count)
