export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** A standard string, in which a backslash is an ordinary character. */
export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;
