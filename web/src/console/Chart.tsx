import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { Schema } from "../shared/api";

type Period = Schema["Period"];

// A canvas cannot follow the theme, so these are legible on both.
const COLOURS = ["#3d8bd4", "#d9822b", "#d6517d", "#35a07a", "#9470d8", "#a39422", "#8a8f98"];
const AXIS = {
  font: "12px Arial, sans-serif",
  stroke: "#85817a",
  grid: { stroke: "#85817a26", width: 1 },
  ticks: { show: false },
};
const FROM_ZERO: uPlot.Scale = { range: (_, __, most) => [0, (most || 1) * 1.1] };
const POWERS_OF_TEN: uPlot.Scale = {
  distr: 3,
  range: (_, least, most) => uPlot.rangeLog(least ?? 0.01, most ?? 1, 10, true),
};
const HEIGHT = 160;
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short", hourCycle: "h23" });
const clock = (seconds: number) => CLOCK.format(seconds * 1000);

interface Props {
  title: string;
  periods: Period[];
  series: Record<string, (period: Period) => number | null>;
  format(value: number): string;
  /** Its values are counts, so the axis shows no fractions. */
  whole?: boolean;
  /** So that one outlier does not flatten the rest. */
  logarithmic?: boolean;
}

function options({ series, format, whole, logarithmic }: Props, width: number): uPlot.Options {
  const lines = Object.keys(series).map((label, at): uPlot.Series => {
    const stroke = COLOURS[at % COLOURS.length];
    return {
      label,
      stroke,
      fill: `${stroke}14`,
      width: 1.5,
      // A value between two gaps draws no line.
      points: { filter: lonePoints, size: 4, fill: stroke },
      value: (plot, value, index) => {
        const shown = plot.cursor.idx == null ? plot.data[index]?.at(-1) : value;
        return shown == null ? "–" : format(shown);
      },
    };
  });
  const steps = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((it) => [it, 2 * it, 5 * it]);
  return {
    width,
    height: HEIGHT,
    cursor: { drag: { x: false }, y: false },
    scales: { y: logarithmic ? POWERS_OF_TEN : FROM_ZERO },
    axes: [
      { ...AXIS, size: 28, space: 70, values: (_, ticks) => ticks.map(clock) },
      {
        ...AXIS,
        size: 56,
        values: (_, ticks) => ticks.map((it) => format(it)),
        ...(whole && { incrs: steps }),
        ...(logarithmic && { splits: decades, filter: (_, ticks) => ticks }),
      },
    ],
    series: [{ label: "At", value: (_, time) => (time ? clock(time) : "now") }, ...lines],
  };
}

const decades = (_: uPlot, __: number, least: number, most: number) =>
  [1e-3, 0.01, 0.1, 1, 10, 100, 1000].filter((it) => it >= least && it <= most);

function lonePoints(plot: uPlot, index: number) {
  const values = [...plot.data[index]!];
  return [...values.keys()].filter((at) => values[at - 1] == null && values[at + 1] == null);
}

export function Chart(props: Props) {
  const { title, periods, series } = props;
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const names = Object.keys(series).join();

  useEffect(() => {
    const element = holder.current!;
    const made = (plot.current = new uPlot(options(props, element.clientWidth), [], element));
    const sizes = new ResizeObserver(() =>
      made.setSize({ width: element.clientWidth, height: HEIGHT }),
    );
    sizes.observe(element);
    return () => {
      sizes.disconnect();
      made.destroy();
    };
  }, [names]);

  useEffect(() => {
    const lines = Object.values(series).map((read) => periods.map(read));
    plot.current!.setData([periods.map((it) => it.start), ...lines]);
  }, [names, periods]);

  return (
    <section class="card chart" aria-label={`${title}, over the last hour`}>
      <h2>{title}</h2>
      <div ref={holder} />
    </section>
  );
}
