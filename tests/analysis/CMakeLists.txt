add_test_program(analysis_tests cmark-gfm-extensions cmark-gfm)
