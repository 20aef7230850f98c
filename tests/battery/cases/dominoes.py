from tests.battery.cases.guillotine import MISTAKES, twin

__all__ = ["MISTAKES", "TABLES", "twin"]

TABLES = [(4, {"deals": 1}), (4, {"deals": 5})]
