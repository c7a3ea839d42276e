add_test_program(bot_tests bot fake_github)
add_dependencies(bot_tests benchwarmer benchwarmer-server)
