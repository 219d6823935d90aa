import type { Accumulator } from '../../plan/functions.js';
import { BIGINT, DECIMAL, DOUBLE } from '../../plan/types.js';
import { Decimal, type Int, type Value } from '../../plan/values.js';
import type { Overload } from '../registry.js';
import { sqrtDecimal } from '../values/decimal-math.js';
import { addDecimals, decimalOf, divideDecimals, multiplyDecimals, subtractDecimals } from '../values/decimal.js';
import { aggregate } from './aggregates.js';
import { takes } from './declare.js';
import { rankedAggregates } from './ranked-aggregates.js';

/** `lost` is the degrees of freedom that the mean takes: 1 for a sample, 0 for a population. */
function exactVariance(lost: number, rooted: boolean): Accumulator {
  let count = 0;
  let sum = decimalOf(0);
  let squares = decimalOf(0);
  return {
    add(value: Int | Decimal) {
      const x = value instanceof Decimal ? value : decimalOf(value);
      count++;
      sum = addDecimals(sum, x);
      squares = addDecimals(squares, multiplyDecimals(x, x));
    },
    result() {
      if (count <= lost) return null;
      const spread = subtractDecimals(multiplyDecimals(squares, decimalOf(count)), multiplyDecimals(sum, sum));
      if (spread.units === 0) return decimalOf(0);
      const variance = divideDecimals(spread, decimalOf(count * (count - lost)));
      return rooted ? sqrtDecimal(variance, variance.scale) : variance;
    },
  };
}

/** Sums of products of deviations from the running means, which stay accurate where sums of squares would not. */
class Moments implements Accumulator {
  count = 0;
  meanX = 0;
  meanY = 0;
  xx = 0;
  yy = 0;
  xy = 0;

  constructor(private readonly finish: (moments: Moments) => Value) {}

  add(y: number, second: Value = y): void {
    if (second === null) return;
    const x = second as number;
    const dx = x - this.meanX;
    const dy = y - this.meanY;
    this.count++;
    this.meanX += dx / this.count;
    this.meanY += dy / this.count;
    this.xx += dx * (x - this.meanX);
    this.yy += dy * (y - this.meanY);
    this.xy += dx * (y - this.meanY);
  }

  result(): Value {
    return this.finish(this);
  }
}

const covariance = ({ count, xy }: Moments, lost: number): number | null => (count > lost ? xy / (count - lost) : null);

function variances(name: string, lost: number, rooted: boolean): Overload[] {
  const traits = { nulls: lost > 0 ? 'anything' : 'when-empty' } as const;
  const finish = (moments: Moments): Value => {
    const variance = covariance(moments, lost);
    return variance && rooted ? Math.sqrt(variance) : variance;
  };
  return [
    ...[BIGINT, DECIMAL].map((type) =>
      aggregate(name, takes([type], DECIMAL), () => () => exactVariance(lost, rooted), traits),
    ),
    aggregate(name, takes([DOUBLE], DOUBLE), () => () => new Moments(finish), traits),
  ];
}

const ofPairs = (name: string, finish: (moments: Moments) => Value): Overload =>
  aggregate(name, takes([DOUBLE, DOUBLE], DOUBLE), () => () => new Moments(finish), { nulls: 'anything' });

export function statisticsFunctions(): Overload[] {
  return [
    ...rankedAggregates(),
    ...variances('var_samp', 1, false),
    ...variances('var_pop', 0, false),
    ...variances('stddev_samp', 1, true),
    ...variances('stddev_pop', 0, true),
    ofPairs('covar_samp', (moments) => covariance(moments, 1)),
    ofPairs('covar_pop', (moments) => covariance(moments, 0)),
    ofPairs('corr', ({ xx, yy, xy }) => (xx === 0 || yy === 0 ? null : xy / Math.sqrt(xx * yy))),
    ofPairs('regr_slope', ({ xx, xy }) => (xx === 0 ? null : xy / xx)),
    ofPairs('regr_intercept', ({ xx, xy, meanX, meanY }) => (xx === 0 ? null : meanY - (meanX * xy) / xx)),
  ];
}
