import fc from 'fast-check';

// SQL that means the same in PostgreSQL and Spark. Parentheses are mostly left out, so that precedence decides.

const words = (...parts: (string | fc.Arbitrary<string>)[]): fc.Arbitrary<string> =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(' '));
const oneOf = fc.constantFrom<string[]>;
const optional = (part: fc.Arbitrary<string>) => fc.oneof(fc.constant(''), part);

const { number, condition } = fc.letrec<{ number: string; condition: string }>((tie) => ({
  number: fc.oneof(
    { maxDepth: 3, depthIdentifier: 'expression' },
    oneOf('x.a', 'X.B', '0', '7', '-3', '1.50', '-9007199254740993', '0.1234567890123456789012'),
    { weight: 3, arbitrary: words(tie('number'), oneOf('+', '-', '*', '%'), tie('number')) },
    words('-', tie('number')),
    words('(', tie('number'), ')'),
    words('abs(', tie('number'), ')'),
    words(oneOf('coalesce(', 'nullif('), tie('number'), ',', tie('number'), ')'),
    words('cast(', tie('number'), 'as decimal(30, 2))'),
    words('case when', tie('condition'), 'then', tie('number'), optional(words('else', tie('number'))), 'end'),
    words('case', tie('number'), 'when', tie('number'), 'then', tie('number'), 'end'),
    words('(select max(u.a) from u where u.a >', tie('number'), ')'),
  ),
  condition: fc.oneof(
    { maxDepth: 4, depthIdentifier: 'expression' },
    words(tie('number'), oneOf('=', '<>', '!=', '<', '>=', 'is distinct from', 'is not distinct from'), tie('number')),
    { weight: 5, arbitrary: words(tie('condition'), oneOf('and', 'OR'), tie('condition')) },
    { weight: 2, arbitrary: words('not', tie('condition')) },
    words('(', tie('condition'), ')', oneOf('', 'is true', 'is not false', '= true')),
    words(tie('number'), oneOf('is null', 'is not null')),
    words(tie('number'), oneOf('between', 'not between'), tie('number'), 'and', tie('number')),
    words(tie('number'), oneOf('in (', 'not in ('), tie('number'), ',', tie('number'), ')'),
    words(tie('number'), oneOf('in', 'not in', '> all', '<= any'), '(select a from u)'),
    words("cast(x.a as text) || 'a'", oneOf('like', 'not like', 'not ilike'), "'1' || '%'", oneOf('', "escape '!'")),
    words('exists (select 1 from u where', tie('condition'), ')'),
  ),
}));

const joinType = oneOf('join', 'inner join', 'left join', 'left outer join', 'right join', 'full join');
const from = fc.oneof(
  oneOf(
    't x',
    't as x, u',
    't x cross join u',
    't x natural left join u',
    '(select a, b from t) x',
    'u y join t x using (a)',
  ),
  words('t x', joinType, 'u y on', condition, joinType, 'orders o on', condition),
  words('t x', joinType, '(u y', joinType, 'orders o on o.id = y.a) on', condition),
);
const frame = oneOf(
  '',
  'rows 1 preceding',
  'rows between current row and unbounded following',
  'range between 2 preceding and 1 following',
);
const groupBy = oneOf('x.a, x.b', 'rollup (x.a, x.b)', 'cube (x.a, x.b)', 'grouping sets ((x.a), (x.a, x.b), ())');

const select = fc.oneof(
  words('select', oneOf('', 'distinct', 'all'), number, 'as n from', from, optional(words('where', condition))),
  words(
    'select sum(',
    oneOf('', 'distinct'),
    'x.a +',
    number,
    ') n from',
    from,
    'group by',
    groupBy,
    optional(words('having', condition)),
  ),
  words('select max(', number, ') over (partition by x.a order by x.b desc nulls first', frame, ') n from t x'),
);
const setOperator = oneOf('union', 'union all', 'intersect', 'except', 'except all');
const term = fc.oneof(
  { weight: 3, arbitrary: select },
  words('(', select, 'limit 2)'),
  words('(', select, setOperator, select, ')'),
);
const chain = words(
  select,
  fc.array(words(setOperator, term), { maxLength: 3 }).map((links) => links.join(' ')),
);
const ordered = words(
  chain,
  optional(words('order by n', oneOf('nulls first', 'desc nulls last'))),
  oneOf('', 'limit 3', 'limit 3 offset 1'),
);

export const commonSql = fc.oneof(ordered, words('with w (m) as (', ordered, ') select p.m from w p, w q'));
