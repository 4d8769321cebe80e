"""Feeds our parsers damaged input. Each must accept it or refuse it clearly, and soon."""
