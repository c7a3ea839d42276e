add_test_program(workflows_tests fake_github)
add_dependencies(workflows_tests benchwarmer benchwarmer-server bench-faults)

# The benchmark of 500 kills, cut short.

add_dependencies(bench-faults benchwarmer-server)
add_test(NAME Faults.NothingIsLostInTwentyKills COMMAND bench-faults 20)
