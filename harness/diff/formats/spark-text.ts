import { at } from '../../../src/base/collections.js';
import type { PlanNode } from '../../../src/base/tree.js';
import { attributesOf, Numbering } from '../../engines/common/plan-text.js';
import { sparkTree } from '../../engines/spark/spark-tree.js';
import { SPARK_PLANS } from '../../model/conventions/spark.js';
import { valuesOf } from '../../model/plan-tree/nodes.js';
import { withoutColumnIds } from './column-ids.js';
import type { Notation, PlanFormat } from './format.js';
import { itemsOf, outlineOf, unreadable, type Line, type Outline } from './outline.js';
import { planIdIn, readOperator, setLabelled, withKeysAsConditions, type Fields } from './spark-operator.js';

/** An operator while its plan is put together. */
interface Draft {
  readonly operator: string;
  readonly fields: Fields;
  readonly children: Draft[];
  /** By which a reuse names it. */
  id?: string;
  reuses?: string;
  readonly compiled?: boolean;
}

const MARGIN = /^(?:[ :]*[+:]- |[ :]*)/;
const CODEGEN = /^\*(?:\(\d+\))? ?/;
const NUMBER = / \((\d+|unknown)\)(?:, Statistics\(.*\))?$/;
const DETAIL = /^\((\d+|unknown)\) (.*)$/;
const FIELD = /^([A-Z][A-Za-z ]*?) ?(?:\[\d+\])? ?(?:: ?|\[not included in comparison\])(.*)$/;
const SUBQUERY = /^Subquery:\d+ Hosting operator id = (\d+) Hosting Expression = (.*)$/;
/** They only say how code is generated. */
const TRANSPARENT = /^(?:WholeStageCodegen|InputAdapter)$/;
/** They are noted on their input, so that a filter stays right above its scan. */
const CONVERSION = /^(?:ColumnarToRow|RowToColumnar)$/;
const NEVER_COMPILED = /Exchange|Scan|Subquery|QueryStage|Window|TakeOrdered|Union|CollectLimit/;

const SIGNS =
  /^== (?:\w+ )?(?:Physical|Logical) Plan ==$|^[ :]*[+:]- .*#\d|^ *(?:WholeStageCodegen|InputAdapter)\b|^[ :]*[+:]- (?:\*|Scan parquet|FileScan)/m;

/** The form of Spark's `simplified.txt`: the names that an operator uses and makes, and a number for what is reused. */
function simplifiedDraft({ text, children }: Outline, inStage: boolean): Draft {
  const [, head = '', lists = '', number] = /^([^[#]*)(.*?)(?: ?#(\d+))?$/s.exec(text) ?? [];
  const { operator, fields } = readOperator(head.trim());
  const [uses = [], makes = []] = lists.split(/(?<=\]) (?=\[)/).map((list) => itemsOf(list.trim()).filter(Boolean));
  const id = number && (operator.includes('Subquery') ? `subquery ${number}` : number);
  const isStage = operator === 'WholeStageCodegen' || (inStage && !/InputAdapter|Subquery/.test(operator));
  return {
    operator,
    fields: { ...fields, ['table' in fields ? 'columns' : 'uses']: uses, makes },
    children: children.map((child) => simplifiedDraft(child, isStage)),
    compiled: isStage,
    ...(operator.startsWith('Reused') ? { reuses: id } : { id }),
  };
}

class PlanReader {
  private readonly byNumber = new Map<string, Draft>();
  private readonly undescribed = new Map<Draft, Line>();

  /** Formatted text has the tree, then each operator's fields, then the same for each subquery. */
  read(lines: readonly Line[]): Draft {
    const starts = [0, ...lines.flatMap(({ text }, index) => (SUBQUERY.test(text) ? [index] : []))];
    const [main = [], ...subqueries] = starts.map((start, index) => lines.slice(start, starts[index + 1]));
    const root = this.section(main);
    if (!root) throw unreadable(at(lines, 0), 'the plan holds no operator');
    for (const [heading, ...body] of subqueries) if (heading) this.subquery(heading, body);
    return root;
  }

  private section(lines: readonly Line[]): Draft | undefined {
    const firstDetail = lines.findIndex(({ text }) => DETAIL.test(text));
    const tree = (firstDetail < 0 ? lines : lines.slice(0, firstDetail)).filter(({ text }) => !/^[ :+-]*==/.test(text));
    const [root, stray] = outlineOf(tree, MARGIN);
    if (stray) throw unreadable(stray, "this line is no part of Spark's tree");
    const isSimplified = root?.children.length && !tree.some(({ text }) => /^[ :]*[+:]- /.test(text));
    const draft = root && (isSimplified ? simplifiedDraft(root, false) : this.draft(root));
    if (firstDetail >= 0) this.details(lines.slice(firstDetail));
    for (const [{ id }, line] of this.undescribed) {
      if (id !== 'unknown') throw unreadable(line, `the file is cut short: it does not describe operator (${id})`);
    }
    this.undescribed.clear();
    return draft;
  }

  private draft(line: Outline): Draft {
    const text = line.text.replace(CODEGEN, '');
    const number = /^WholeStageCodegen/.test(text) ? undefined : NUMBER.exec(text)?.[1];
    const bare = number === undefined ? text : text.replace(NUMBER, '');
    const { operator, fields } = readOperator(bare.replace(/^(ReusedExchange \[[^\]]*\]), .*/, '$1'));
    const id = number ?? planIdIn(text);
    const children = line.children.map((child) => {
      const draft = this.draft(child);
      // Spark indents a subquery one step further than an input.
      const isInner =
        child.indent - line.indent === 6 && !/Subquery$/.test(draft.operator) && !/Adaptive/.test(operator);
      return isInner ? { operator: 'Subquery', fields: {}, children: [draft] } : draft;
    });
    const isReuse = operator.startsWith('Reused') && number === undefined && children.length === 0;
    const draft: Draft = {
      operator,
      fields,
      children,
      compiled: text !== line.text,
      ...(isReuse ? { reuses: id } : { id }),
    };
    if (number === 'unknown' || (number !== undefined && !this.byNumber.has(number))) {
      this.byNumber.set(number, draft);
      this.undescribed.set(draft, line);
    }
    return draft;
  }

  private details(lines: readonly Line[]): void {
    let draft: Draft | undefined;
    for (const line of lines.filter(({ text }) => !/^(?:$|=====|Hosting)/.test(text))) {
      const [, number, heading = ''] = DETAIL.exec(line.text) ?? [];
      if (number === undefined) {
        const [, label = 'Detail', value = line.text] = FIELD.exec(line.text) ?? [];
        if (draft && label === 'Detail') draft.fields.detail = [draft.fields.detail ?? [], value].flat();
        else if (draft) setLabelled(draft.fields, draft.operator, label, value);
        continue;
      }
      // Spark describes an operator after its inputs, also one whose number it does not know.
      draft = number === 'unknown' ? this.undescribed.keys().next().value : this.byNumber.get(number);
      if (!draft) throw unreadable(line, `the tree has no operator (${number})`);
      this.undescribed.delete(draft);
      draft.reuses = /\[Reuses operator id: (\w+)\]/.exec(heading)?.[1];
    }
  }

  private subquery(heading: Line, body: readonly Line[]): void {
    const [, number = '', expression = ''] = SUBQUERY.exec(heading.text) ?? [];
    const host = this.byNumber.get(number);
    if (!host) throw unreadable(heading, `the tree has no operator (${number})`);
    const id = `subquery ${/(?:subquery|dynamicpruning)#(\d+)/.exec(expression)?.[1]}`;
    const plan = this.section(body);
    const reuse = { operator: 'ReusedSubquery', fields: { subplan: 'reused', runs: 'once' }, children: [], reuses: id };
    host.children.push(plan ? { operator: 'Subquery', fields: {}, children: [plan], id } : reuse);
  }
}

function draftsIn(draft: Draft, found: Draft[] = []): Draft[] {
  found.push(draft);
  for (const child of draft.children) draftsIn(child, found);
  return found;
}

/** Names what is reused after the table that it starts from, so that one more reuse renames no other. */
function linkReuses(drafts: readonly Draft[]): void {
  const sources = new Map(drafts.toReversed().map((draft) => [draft.id, draft]));
  const numbers = new Numbering();
  for (const draft of drafts.filter(({ reuses }) => reuses !== undefined)) {
    const source = sources.get(draft.reuses);
    const table = source && draftsIn(source).find(({ fields }) => fields.table)?.fields.table;
    const stem = `${/Subquery/.test(draft.operator) ? 'subquery' : 'exchange'}${table ? ` of ${table}` : ''}`;
    const copy = numbers.of(stem, draft.reuses ?? '');
    draft.fields.reads = copy === 1 ? stem : `${stem} (${copy})`;
    if (source) source.fields.defines = draft.fields.reads;
  }
}

function treeOf(draft: Draft, codegenOf: (draft: Draft) => string | undefined): PlanNode[] {
  const children = draft.children.flatMap((child) => treeOf(child, codegenOf));
  if (TRANSPARENT.test(draft.operator)) return children;
  if (CONVERSION.test(draft.operator) && children.length === 1) {
    return children.map((child) => {
      const then = [...valuesOf(child, 'then'), draft.operator];
      const columns = valuesOf(child, 'columns');
      // Its list of inputs only repeats the columns below it, unless they are not there.
      const unknown =
        columns.length > 0 ? [draft.fields.input ?? []].flat().filter((item) => !columns.includes(item)) : [];
      return { ...child, attributes: { ...child.attributes, then: [...then, ...unknown] } };
    });
  }
  const attributes = attributesOf(withKeysAsConditions(draft.fields), { codegen: codegenOf(draft) });
  return [{ operator: draft.operator, attributes, children }];
}

/** One plan in any of Spark's text forms: formatted, the plain tree, or its suite's simplified one. */
function readSparkPlan(lines: readonly Line[], allAreIds: boolean): PlanNode {
  const root = new PlanReader().read(lines);
  const drafts = draftsIn(root);
  linkReuses(drafts);
  // Most operators are compiled where any is, so only the exceptions are marked.
  const first = drafts.find(({ compiled, operator }) => compiled && !TRANSPARENT.test(operator));
  const codegenOf = (draft: Draft): string | undefined =>
    first && !draft.compiled && !NEVER_COMPILED.test(draft.operator) ? 'off' : undefined;
  const [top, ...others] = treeOf(root, codegenOf);
  if (!top || others.length > 0) throw unreadable(at(lines, 0), 'the plan does not have one root');
  const tree = first ? { ...top, attributes: { ...top.attributes, 'whole-stage-codegen': 'on' } } : top;
  return sparkTree(withoutColumnIds(tree, allAreIds ? 'all' : 'used'), '');
}

const NOTATION: Notation = {
  // The tree knows what each id of a column or an operator points at, and which items of a list that is cut off are whole.
  ignored: new RegExp(
    [
      String.raw`#\d+`,
      String.raw`^\(\d+\)| \(\d+\)(?=$|, Stat)(?<!Codegen \(\d+\))|operator id(?::| =) \d+|plan_id=\d+|^Subquery:\d+`,
      String.raw`: \[(?:(?!, [A-Z]\w+: ).){60,200}\.\.\.(?=, [A-Z]|$)`,
      String.raw`@[0-9a-f]{5,8}\b|\b\d{12,}|QueryStage \d+`,
    ].join('|'),
    'gm',
  ),
  ids: /codegen id : \d+|\*\(\d+\)|Codegen \(\d+\)|(?:_common_expr|SPARK_GEN_SUBQ|join_subquery)_\d+/g,
  estimates: /(?:sizeInBytes|rowCount)=[\d.E+]+/g,
  spellings: [
    [/\b(?:spark_catalog|default)\./g, ''],
    [/\[(?:id=#|plan_id=)\d+\]/g, '[plan_id=0]'],
    [/^Join type: .*/gm, ''],
  ],
};

export const SPARK: PlanFormat = {
  recognizes: (text) => SIGNS.test(text),
  conventions: SPARK_PLANS,
  read: (lines, allAreIds) => ({ engine: 'spark', trees: [readSparkPlan(lines, allAreIds)], notation: NOTATION }),
};
