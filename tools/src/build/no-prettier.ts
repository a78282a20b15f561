// Stands in for prettier, which json-schema-to-typescript imports and Skeg never has it call.
export {};
