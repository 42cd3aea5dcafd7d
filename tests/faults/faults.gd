extends TestCase
## Tests that must fail, and one that must pass. xtask runs each in a process of its own and checks
## the verdict: see `rust/xtask/src/test/faults.rs`.


class Link:
	var other: RefCounted


var partner: RefCounted


func test_control():
	check(true)


func test_failed_check():
	check_eq(1, 2)


func test_near_nan():
	check_near(NAN, 0.0, INF)


func test_no_check():
	await ticks(1)


func test_script_error():
	check(true)
	await ticks(1)
	partner.call("anything")


func test_failed_assert():
	check(true)
	assert(partner != null)


func test_stray_warning():
	check(true)
	push_warning("stray")


func test_absent_warning():
	expect_warning("never given")


func test_repeated_warning():
	expect_warning("once")
	push_warning("once")
	push_warning("once")


func test_rust_panic():
	check(true)
	_panic()


func test_expected_panic():
	expect_error("on purpose")
	expect_error("Invalid call")
	_panic()


func test_endless_wait():
	check(true)
	time_limit = 0.2
	await renamed


func test_endless_loop():
	check(true)
	while true:
		OS.delay_msec(100)


func test_leaked_node():
	check(Node.new())


func test_leaked_object():
	var link := Link.new()
	link.other = link
	check(true)


func test_early_quit():
	check(true)
	get_tree().quit(0)
	await ticks(100)


func _panic() -> void:
	var config := ConfigFile.new()
	config.set_value("configuration", "entry_symbol", "panic_fixture_init")
	config.set_value("configuration", "compatibility_minimum", "4.6")
	config.set_value("libraries", "editor", OS.get_environment("PANIC_FIXTURE"))
	config.save("res://.godot/panic_fixture.gdextension")
	GDExtensionManager.load_extension("res://.godot/panic_fixture.gdextension")
	ClassDB.class_call_static("PanicFixture", "explode")
