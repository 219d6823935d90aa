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

/**
 * Sums of products of deviations from the means, by the Youngs-Cramer method. They stay accurate where sums of squares
 * would not, and round as PostgreSQL's do.
 */
class Moments implements Accumulator {
  count = 0;
  sumX = 0;
  sumY = 0;
  xx = 0;
  yy = 0;
  xy = 0;

  constructor(private readonly finish: (moments: Moments) => Value) {}

  add(y: number, second: Value = y): void {
    if (second === null) return;
    const x = second as number;
    const count = ++this.count;
    const dx = x * count - (this.sumX += x);
    const dy = y * count - (this.sumY += y);
    // The first row adds 0, or NaN if it is not finite.
    const pairs = Math.max(1, count * (count - 1));
    this.xx += (dx * dx) / pairs;
    this.yy += (dy * dy) / pairs;
    this.xy += (dx * dy) / pairs;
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

function ofPairs(name: string, finish: (moments: Moments) => Value): Overload {
  const start = (): Moments => new Moments((moments) => (moments.count === 0 ? null : finish(moments)));
  return aggregate(name, takes([DOUBLE, DOUBLE], DOUBLE), () => start, { nulls: 'anything' });
}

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
    ofPairs('regr_intercept', ({ count, xx, xy, sumX, sumY }) => (xx === 0 ? null : (sumY - (sumX * xy) / xx) / count)),
    ofPairs('regr_r2', ({ xx, yy, xy }) => (xx === 0 ? null : yy === 0 ? 1 : (xy * xy) / (xx * yy))),
    ofPairs('regr_avgx', ({ count, sumX }) => sumX / count),
    ofPairs('regr_avgy', ({ count, sumY }) => sumY / count),
    ofPairs('regr_sxx', ({ xx }) => xx),
    ofPairs('regr_syy', ({ yy }) => yy),
    ofPairs('regr_sxy', ({ xy }) => xy),
    aggregate('regr_count', takes([DOUBLE, DOUBLE], BIGINT), () => () => new Moments(({ count }) => count), {
      nulls: 'never',
      empty: 0,
    }),
  ];
}
