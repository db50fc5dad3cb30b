import os

import lit.formats

program = lit_config.params["program"]
config.name = "Checksum"
config.test_format = lit.formats.ShTest()
config.suffixes = [".test"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(os.path.dirname(program), "tests")
config.environment["PATH"] = lit_config.params["tools"] + os.pathsep + os.environ["PATH"]
config.substitutions += [("%plugin", f"'{lit_config.params['plugin']}'"), ("%program", f"'{program}'")]
