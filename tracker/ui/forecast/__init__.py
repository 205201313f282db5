"""The forecast in the app. `view.open_forecast(view)` is the way in, as a row of a key table:

    Key("forecast", "f", "Forecast how the fight will go", late("forecast.view:open_forecast"), "forecast")

It forecasts a view's `session` from where it stands or, if it has none, its `encounter`.
"""
