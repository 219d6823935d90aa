// Makes a statement of a function's body into one that can be planned alone: each variable becomes a parameter.
import type { ColumnRef, Node, ParamRef, RangeVar, SelectStmt } from 'libpg-query';
import { InputError } from '../../../../src/base/errors.js';
import { snippetOf } from '../../../../src/base/source.js';
import {
  isPlannable,
  loadPostgresLibrary,
  namesIn,
  type PostgresLibrary,
} from '../../../../src/sql/postgres/grammar.js';
import { keywordOf, tokenize, type Token } from '../../../../src/sql/scanner.js';
import { quoteName } from '../../common/quote.js';
import { rewritten, type Edit } from '../../common/rewrite.js';
import type { ExplainNode } from '../explain-output.js';
import type { PostgresQuery } from '../send-case.js';
import type { Trigger } from './definitions.js';
import type { Body, Statement, Variable } from './read-body.js';

/** A variable, or a field of one, where a statement names it. */
interface Use {
  readonly start: number;
  readonly end: number;
  readonly variable: Variable;
  /** The variable's name, then the field's if it has one. */
  readonly path: readonly [string, ...string[]];
  /** Only a bare name can be a column's too. */
  readonly isBare: boolean;
  /** The name that it gives to an output column. */
  readonly alias?: string;
}

/** The value of each field of this name, anywhere in a parse tree. */
function fieldsUnder<Value>(name: string, tree: unknown): Value[] {
  if (typeof tree !== 'object' || tree === null) return [];
  return Object.entries(tree).flatMap(([key, value]) => [
    ...(key === name ? [value as Value] : []),
    ...fieldsUnder<Value>(name, value),
  ]);
}

class ParsedStatement {
  readonly uses: readonly Use[];
  private readonly tokens: readonly Token[];
  private readonly tree: Node;

  constructor(
    private readonly parser: PostgresLibrary,
    private readonly statement: Statement,
    private readonly body: Body,
    private readonly trigger?: Trigger,
  ) {
    const tree = this.parse();
    if (!tree || !isPlannable(tree)) throw new InputError('PostgreSQL cannot explain such a statement');
    this.tree = tree;
    this.tokens = tokenize(statement.sql, 'postgres');
    this.uses = [...this.namedUses(), ...this.numberedUses()];
  }

  /**
   * The CASE gives the parameter the type of its other arm, and the planner then folds it away. `typesRecords` looks
   * for the type of a record's field in the query that filled it. Otherwise the place where it stands decides.
   */
  bound(uses: readonly Use[], typesRecords: boolean): PostgresQuery {
    const numbers = new Map<string, number>();
    const parameter = (key: string): string => `$${numbers.get(key) ?? numbers.set(key, numbers.size + 1).size}`;
    const edits = this.editsFor(
      uses,
      (use) => {
        if (this.isPageSize(use)) return `(${parameter(`page ${use.start}`)}::bigint)`;
        const [own, sample] = [parameter(use.path.join('.')), this.sampleOf(use, typesRecords)];
        return sample === undefined ? `(${own})` : `(case when true then ${own} else ${sample} end)`;
      },
      parameter,
    );
    const sql = rewritten(snippetOf({ path: 'body', text: this.statement.sql }), edits);
    return { sql, values: Array<null>(numbers.size).fill(null) };
  }

  /** A parameter that stands straight after LIMIT or OFFSET is planned for a typical page, as a case's is. */
  private isPageSize({ start }: Use): boolean {
    const before = this.tokens.findLast(
      (token) => token.end <= start && !/^(?:\(|coalesce|least)$/.test(keywordOf(token)),
    );
    return /^(?:limit|offset)$/.test(keywordOf(before));
  }

  private parse(): Node | undefined {
    try {
      return this.parser.parseSync(this.statement.sql).stmts?.[0]?.stmt;
    } catch (error) {
      throw this.parser.hasSqlDetails(error) ? new InputError(error.message) : error;
    }
  }

  /** The parser counts bytes. `length` is in tokens. */
  private placeOf(location = 0, length = 1): { start: number; end: number } {
    const start = Buffer.from(this.statement.sql).toString('utf8', 0, location).length;
    const first = this.tokens.findIndex((token) => token.start === start);
    return { start, end: this.tokens[first + length - 1]?.end ?? start };
  }

  private namedUses(): Use[] {
    const { tree, statement, body } = this;
    const ranges = new Set(['relname', 'aliasname'].flatMap((field) => fieldsUnder<string>(field, tree)));
    const unnamedOutputs = fieldsUnder<SelectStmt['targetList']>('targetList', tree)
      .flatMap((targets) => targets ?? [])
      .flatMap((target) => ('ResTarget' in target && !target.ResTarget.name ? [target.ResTarget.val] : []))
      .flatMap((value) => (value && 'ColumnRef' in value ? value.ColumnRef : []));
    const outputs = new Set(fieldsUnder<{ name?: string }>('ResTarget', tree).map(({ name }) => name));
    const sortKeys = fieldsUnder<{ node?: Node }>('SortBy', tree).flatMap(({ node }) =>
      node && 'ColumnRef' in node ? node.ColumnRef : [],
    );
    const outputNames = new Set([...outputs, ...unnamedOutputs.map((column) => namesIn(column.fields).at(-1))]);
    return fieldsUnder<ColumnRef>('ColumnRef', tree).flatMap((column) => {
      const names = namesIn(column.fields);
      const [first = '', second = ''] = names;
      const isBare = column.fields?.length === 1;
      // ORDER BY looks among the output columns first.
      if (isBare ? sortKeys.includes(column) && outputNames.has(first) : ranges.has(first)) return [];
      const skipped = Number(body.labels.has(first) && statement.variables.has(second));
      const [name = '', ...fields] = names.slice(skipped, skipped + 2);
      const variable = statement.variables.get(name);
      const place = this.placeOf(column.location, 2 * (skipped + fields.length) + 1);
      const alias =
        unnamedOutputs.includes(column) && skipped + fields.length + 1 === column.fields?.length
          ? names.at(-1)
          : undefined;
      return variable ? { ...place, variable, path: [name, ...fields] as const, isBare, alias } : [];
    });
  }

  private numberedUses(): Use[] {
    return fieldsUnder<ParamRef>('ParamRef', this.tree).map(({ number, location }) => ({
      ...this.placeOf(location, 2),
      variable: this.statement.variables.get(`$${number}`) ?? {},
      path: [`$${number}`],
      isBare: false,
    }));
  }

  /** A trigger's transition table becomes an array of rows, which the planner takes to be ten. */
  private editsFor(uses: readonly Use[], standIn: (use: Use) => string, rowsOf: (name: string) => string): Edit[] {
    const { trigger } = this;
    const tables = fieldsUnder<RangeVar>('RangeVar', this.tree).flatMap(
      ({ schemaname, relname = '', alias, location }) => {
        if (schemaname !== undefined || !trigger?.transitionTables.includes(relname)) return [];
        return {
          ...this.placeOf(location),
          text: `unnest(${rowsOf(relname)}::${trigger.rowType}[]) ${alias ? '' : quoteName(relname)}`,
        };
      },
    );
    const variables = uses.map((use) => ({
      ...use,
      text: standIn(use) + (use.alias ? ` as ${quoteName(use.alias)}` : ''),
    }));
    return [...tables, ...variables].sort((a, b) => a.start - b.start);
  }

  private sampleOf(
    { variable: { sample, filledBy }, path: [, field] }: Use,
    typesRecords: boolean,
  ): string | undefined {
    if (sample !== undefined) return field === undefined ? sample : `(${sample}).${quoteName(field)}`;
    if (!filledBy || !typesRecords || field === undefined) return undefined;
    const rows = new ParsedStatement(this.parser, filledBy, this.body, this.trigger).rows();
    return `(select filled.${quoteName(field)} from (${rows}\n) filled)`;
  }

  /** A query with the columns that the statement gives. */
  private rows(): string {
    const uses = this.uses.filter(({ isBare }) => !isBare || !this.body.prefersColumns);
    const edits = this.editsFor(
      uses,
      (use) => `(${this.sampleOf(use, true) ?? 'null'})`,
      () => 'null',
    );
    const { text } = rewritten(snippetOf({ path: 'body', text: this.statement.sql }), edits);
    if ('SelectStmt' in this.tree) return text;
    const [{ schemaname, relname = '', alias } = {}] = fieldsUnder<RangeVar>('relation', this.tree);
    const returning = tokenize(text, 'postgres').findLast((token) => keywordOf(token) === 'returning');
    const table = [schemaname ?? [], relname].flat().map(quoteName).join('.');
    return `select ${text.slice(returning?.end)}\nfrom ${table} ${quoteName(alias?.aliasname ?? relname)}`;
  }
}

/** Throws an `InputError` if the statement cannot be planned. */
export async function explainStatement(
  statement: Statement,
  { body, trigger }: { readonly body: Body; readonly trigger?: Trigger },
  explain: (query: PostgresQuery) => Promise<ExplainNode>,
): Promise<ExplainNode> {
  const parser = await loadPostgresLibrary();
  const parsed = new ParsedStatement(parser, statement, body, trigger);
  // Where columns come first, a bare name is a variable's only once PostgreSQL has stumbled over it.
  const uses = parsed.uses.filter(({ isBare }) => !isBare || !body.prefersColumns);
  let typesRecords = uses.some(({ variable }) => variable.filledBy);
  for (;;) {
    try {
      return await explain(parsed.bound(uses, typesRecords));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const stumbled = parsed.uses.find((use) => use.start === error.span?.offset && !uses.includes(use));
      if (stumbled) uses.push(stumbled);
      else if (typesRecords) typesRecords = false;
      else throw error;
    }
  }
}
