export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** A standard string, in which a backslash is an ordinary character. */
export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** A string for Spark and MySQL, in which a backslash escapes. */
export const quoteEscapedText = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;
