import { expect, test } from 'vitest';
import { smallSuite } from '../../testing/small-suite.js';

/** Each letter is a statement. */
const FORMS = {
  sql: (letters) => [...letters].map((letter) => `select '${letter}' from t;`).join('\n'),
  yaml: (letters) => [...letters].map((letter) => `- sql: select '${letter}' from t`).join('\n'),
};

test.each([
  ['sql', 'ab', 'xab', ['q/1 pass', 'q/2 pass', 'q/3 missing']],
  ['yaml', 'ab', 'xayb', ['q/1 pass', 'q/2 pass', 'q/3 missing', 'q/4 missing']],
  ['sql', 'abc', 'cab', ['q/1 pass', 'q/2 pass', 'q/3 pass']],
  ['sql', 'abc', 'bc', ['q/2 pass', 'q/3 pass', 'builtin/q/1.on.plan']],
  ['sql', 'ab', 'xaB', ['q/1 pass', 'q/2 drift', 'q/3 missing']],
  ['sql', 'aa', 'xaa', ['q/1 pass', 'q/2 pass', 'q/3 missing']],
  ['sql', 'a', 'xa', ['q pass', 'q/1 missing']],
  ['sql', 'a', 'Ax', ['q drift', 'q/1 missing']],
  ['sql', 'ab', 'b', ['q/2 pass', 'builtin/q/1.on.plan']],
])('in a .%s file, %s keep their goldens as %s', async (form, before, after, expected) => {
  const suite = smallSuite({ 'planlock.yaml': 'review: []', [`queries/q.${form}`]: FORMS[form](before) });
  await suite.run('update');
  suite.write({ [`queries/q.${form}`]: FORMS[form](after) });
  const { cases, orphans } = await suite.json('check', 'q');
  expect([...cases.map(({ id, status }) => `${id} ${status}`), ...orphans]).toEqual(expected);
  await suite.run('update', '--prune');
  expect((await suite.run('check')).exitCode).toBe(0);
});
