import { useState } from 'react';
import { signUpSchema } from './schema';
import { validate } from './validate';

export function SignUp() {
  const [values, setValues] = useState({ name: '', email: '' });
  const problems = validate(signUpSchema, values);
  return (
    <form>
      <label>
        Name <input value={values.name} onChange={({ target }) => setValues({ ...values, name: target.value })} />
      </label>
      <label>
        Email <input value={values.email} onChange={({ target }) => setValues({ ...values, email: target.value })} />
      </label>
      <ul>
        {problems.map((problem) => (
          <li key={problem}>{problem}</li>
        ))}
      </ul>
      <button disabled={problems.length > 0}>Sign up</button>
    </form>
  );
}
