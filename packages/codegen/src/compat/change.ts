/** Something in a new version that can break an installation of the old one. */
export interface BreakingChange {
  readonly type:
    | 'value-removed'
    | 'value-required'
    | 'value-narrowed'
    | 'object-renamed'
    | 'object-removed'
    | 'immutable-field'
    | 'render-fails';
  /** The path of the value, or the object as `Kind/name`. */
  readonly subject: string;
  readonly message: string;
}
