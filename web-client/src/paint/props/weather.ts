import type { WeatherProp } from "../../generated/protocol.ts";
import { snowLayers } from "../../snapshot/prop-data.ts";
import type { Painter } from "../painting.ts";
import { paintRain } from "../weather/rain.ts";
import { paintFlakes, paintLyingSnow } from "../weather/snow.ts";

/** Rain and snow, worked out from the time and stopped by the shapes as they are drawn. */
export const weather: Painter<WeatherProp> = {
  behind({ snow }, painting) {
    if (snow) paintFlakes(snow, false, painting);
  },

  front({ rain, snow }, painting, id) {
    const lying = painting.frame.points.get(id);
    for (const layer of lying ? snowLayers(lying) : []) paintLyingSnow(layer, painting);
    if (rain) paintRain(rain, painting);
    if (snow) paintFlakes(snow, true, painting);
  },
};
