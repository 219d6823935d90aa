import type { JsonNode } from './json-node.js';

/** A relation's `RelCommon`. */
export class Common {
  readonly anchor: number | undefined;
  readonly alias: string | undefined;
  private readonly mapping: readonly JsonNode[] | undefined;
  /** By position before the emit, each position after it. */
  private readonly emitted = new Map<number, number>();
  private readonly names: readonly string[];

  constructor(relation: JsonNode) {
    const common = relation.get('common');
    // An optimization may be ignored. An enhancement changes the meaning, and is refused as any unread field is.
    for (const holder of [relation, common]) holder.get('advancedExtension').ignore('optimization');
    const hint = common.ignore('direct').get('hint');
    hint.ignore('stats', 'constraint', 'advancedExtension', 'savedComputations', 'loadedComputations');
    this.anchor = common.optional('relAnchor')?.integer();
    this.alias = hint.get('alias').string() || undefined;
    this.names = hint
      .get('outputNames')
      .items()
      .map((name) => name.string());
    this.mapping = common.optional('emit')?.get('outputMapping').items();
    this.mapping?.forEach((field, position) => this.emitted.set(field.integer(), position));
  }

  /** Whether the field at that position of the direct output is returned. */
  returns(position: number): boolean {
    return !this.mapping || this.emitted.has(position);
  }

  /** The name that the hint gives the field at that position of the direct output. */
  nameAt(position: number): string | undefined {
    return this.names[this.mapping ? (this.emitted.get(position) ?? -1) : position] || undefined;
  }

  emit<Field>(direct: readonly Field[]): readonly Field[] {
    return this.mapping?.map((field) => field.pick(direct, 'field')) ?? direct;
  }
}
