"""The Python interface. Each command is a function here, and `cli` only parses and prints.

Users import these from `kuberepro` itself.
"""
