add_test_program(bot_tests bot)
add_dependencies(bot_tests benchwarmer benchwarmer-server)
