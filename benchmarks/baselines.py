"""The two baselines: `empty`, a Textual app with one label, and `stock`, three panes of stock widgets."""

import sys

from textual.app import App, ComposeResult
from textual.widgets import Static


class Empty(App[None]):
    def compose(self) -> ComposeResult:
        yield Static("ready")


def stock() -> App[None]:
    from rich.table import Table
    from textual.containers import Horizontal, Vertical
    from textual.widgets import DataTable, Footer, Input, RichLog

    class Stock(App[None]):
        """Twelve creatures, with no rules and no journal behind them."""

        CSS = """
        DataTable { width: 1fr; height: 1fr; border: round $primary; }
        #stats { height: 1fr; border: round $primary; }
        RichLog { height: 1fr; border: round $primary; }
        """
        BINDINGS = [("1", "hit", "Attack"), ("q", "quit", "Quit")]

        def compose(self) -> ComposeResult:
            with Horizontal():
                yield DataTable(cursor_type="row")
                with Vertical():
                    yield Static(id="stats")
                    yield RichLog(markup=True, wrap=True)
            yield Input()
            yield Footer()

        def on_mount(self) -> None:
            self.hp = [400] * 12
            table = self.query_one(DataTable)
            self.columns = table.add_columns("Init", "Name", "HP", "AC", "Conditions")
            self.rows = [table.add_row(20 - n, f"Creature {n}", "400/400", 15, "") for n in range(12)]

        def on_data_table_row_highlighted(self) -> None:
            row = self.query_one(DataTable).cursor_row
            stats = Table(
                "Str", "Dex", "Con", "Int", "Wis", "Cha", title=f"Creature {row}: {self.hp[row]} hp"
            )
            stats.add_row(*(str(8 + (row + n) % 9) for n in range(6)))
            self.query_one("#stats", Static).update(stats)

        def action_hit(self) -> None:
            table = self.query_one(DataTable)
            row = table.cursor_row
            self.hp[row] -= 6
            table.update_cell(self.rows[row], self.columns[2], f"{self.hp[row]}/400")
            self.on_data_table_row_highlighted()
            text = f"[b]G1[/] Scimitar: 15 +4 = 19 vs AC 15, [green]hit[/]. 6 slashing. {self.hp[row]}/400"
            self.query_one(RichLog).write(text)

    return Stock()


if __name__ == "__main__":
    (Empty() if sys.argv[1] == "empty" else stock()).run()
