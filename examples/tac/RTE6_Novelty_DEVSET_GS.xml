<entailment_corpus>
  <TOPIC t_id="901">
    <H h_id="1">
      <H_sentence>The Alder Town Library reopened.</H_sentence>
      <text doc_id="TOY_0001" s_id="1" evaluation="YES">The Alder Town Library reopened on Saturday.</text>
    </H>
    <H h_id="3">
      <H_sentence>Ines Varga hired two assistants.</H_sentence>
      <text doc_id="TOY_0001" s_id="4" evaluation="YES">She hired two assistants.</text>
    </H>
    <H h_id="4">
      <H_sentence>The Marlow Trust paid for a new roof.</H_sentence>
    </H>
  </TOPIC>
</entailment_corpus>
