import type { Query } from '../../../src/plan/operators.js';

export async function serialize(query: Query, format: 'yaml' | 'substrait'): Promise<string> {
  if (format === 'substrait') {
    const { exportSubstrait } = await import('../../../src/substrait/export.js');
    return `${JSON.stringify(exportSubstrait(query), null, 2)}\n`;
  }
  const [{ stringify }, { toYamlCase }] = await Promise.all([
    import('yaml'),
    import('../../../src/builder/yaml/write-plan.js'),
  ]);
  return stringify(toYamlCase(query), { lineWidth: 0, aliasDuplicateObjects: false });
}
