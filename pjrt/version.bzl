"""The version that the plugin and its wheel report."""

visibility("private")

VERSION = "0.2.0"
